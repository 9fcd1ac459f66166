title: tree-1
tree:
  dog:
  - beagle
  - pug
  cat:
  - siamese
  - tabby:
    - ginger
    - grey
