; The filing systems.
