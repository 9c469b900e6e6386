return 200000
