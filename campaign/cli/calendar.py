"""campaign calendar and advance"""
