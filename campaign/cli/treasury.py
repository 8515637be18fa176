"""campaign treasury"""
