"""Lesson 17: from a table and a design to a result, a paragraph and the code behind them."""
