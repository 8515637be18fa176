"""campaign siege"""
