"""campaign prisoners"""
