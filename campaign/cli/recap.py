"""campaign recap"""
