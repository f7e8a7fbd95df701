"""What the backends that speak HTTP have in common."""
