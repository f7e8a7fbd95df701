"""Schedules calls, retries and cancels them, emits events and watches files."""
