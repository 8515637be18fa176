"""campaign chapter"""
