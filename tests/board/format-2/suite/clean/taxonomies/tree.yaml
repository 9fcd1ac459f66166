title: tree-1
tree:
  small:
    insects:
    - ant
    - bee
    fish:
    - eel
  large:
    grazers:
    - cow
    - doe
    hunters:
    - fox
