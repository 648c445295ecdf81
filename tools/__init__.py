"""What people touch: the command line, the shell, the web table, exports and imports."""
