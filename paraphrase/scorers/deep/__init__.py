"""Paper 2, DeepParaphrase (Agarwal, Ramampiaro, Langseth and Ruocco). Only network.py imports torch."""
