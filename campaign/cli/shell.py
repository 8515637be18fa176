"""campaign shell"""
