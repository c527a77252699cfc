"""ptnlp-charlm-import"""
