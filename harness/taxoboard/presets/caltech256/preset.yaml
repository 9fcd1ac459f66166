n_test: 25
ignore: [257.clutter]
taxonomies: [griffin.yaml, visual.yaml]
settings:
  title: Caltech-256
  description: >-
    The 256 object categories of Caltech-256 (Griffin, Holub and Perona, 2007), without the clutter folder.
  references:
    - source: Caltech Challenge 2007, final results (Greg Griffin)
      note: >-
        Measured on the organisers' own splits. Their hierarchical scores used Griffin's tree with Merrielle
        Spain's, of which this board has no copy, so they cannot be compared exactly with those here.
      percent:
        - {method: Image correlation, n_train: 5, accuracy: 4.58, sem: 0.26, hierarchical_similarity: -58.9}
        - {method: Image correlation, n_train: 10, accuracy: 5.06, sem: 0.26, hierarchical_similarity: -57.3}
        - {method: Image correlation, n_train: 20, accuracy: 6.60, sem: 0.26, hierarchical_similarity: -54.5}
        - {method: Image correlation, n_train: 50, accuracy: 8.85, sem: 0.26, hierarchical_similarity: -50.4}
        - {method: Spatial pyramid matching, n_train: 5, accuracy: 18.74, sem: 0.48, hierarchical_similarity: -23.2}
        - {method: Spatial pyramid matching, n_train: 10, accuracy: 25.01, sem: 0.50, hierarchical_similarity: -12.5}
        - {method: Spatial pyramid matching, n_train: 20, accuracy: 31.31, sem: 0.74, hierarchical_similarity: -2.2}
        - {method: Spatial pyramid matching, n_train: 50, accuracy: 39.01, sem: 0.45, hierarchical_similarity: 10.1}
        - {method: Multiple kernels (Manik Varma), n_train: 5, accuracy: 43.99, hierarchical_similarity: 13.4}
        - {method: Multiple kernels (Manik Varma), n_train: 10, accuracy: 53.34, hierarchical_similarity: 28.4}
        - {method: Multiple kernels (Manik Varma), n_train: 20, accuracy: 59.84, hierarchical_similarity: 38.6}
        - {method: Multiple kernels (Manik Varma), n_train: 50, accuracy: 66.44, hierarchical_similarity: 48.7}
