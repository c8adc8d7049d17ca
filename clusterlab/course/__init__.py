"""The student's side of the course: their folder, the server that opens it, and editions."""
