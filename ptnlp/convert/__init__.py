"""From one format or tag scheme to another."""
