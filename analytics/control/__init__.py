"""Network-control methods: a builder of personal networks crossed with a selector of genes."""
