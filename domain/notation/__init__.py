"""The one language of the terminal, the shell, scripts, the web table and `Ledger.do`."""
