"""The fast helpers that methods share. Each answers one question, such as "which is nearest?"."""
