"""The instrument experiment of Mao, Huebner & Willits (2024), and experiments of the same form."""
