"""Is one version better than another, or is it noise, and is it time to stop?"""
