"""Reading a table as people save it. pandas parses the rows, and we examine what does not fit."""
