echo "12 in stock"
