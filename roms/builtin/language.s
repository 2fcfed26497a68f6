; Messages and territories.
