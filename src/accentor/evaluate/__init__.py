"""Objective measures of any system's outputs."""
