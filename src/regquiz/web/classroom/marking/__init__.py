"""The staff's pages for marking, amending and answering appeals."""
