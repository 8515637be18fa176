"""campaign note"""
