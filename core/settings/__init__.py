"""How settings are declared, checked and migrated."""
