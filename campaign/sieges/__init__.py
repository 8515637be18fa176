"""Sieges."""
