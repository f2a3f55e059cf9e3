model: compatible:mock
embeddings: none
baseUrl: http://127.0.0.1:21873/v1
