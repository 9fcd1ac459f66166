"""The tables that commands show, before they are spelled in any style."""
