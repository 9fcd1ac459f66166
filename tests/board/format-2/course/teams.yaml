format: 2
teams:
- name: Owls
  token_hash: a2543977b49da5c0c16bc22607702ad3cfd3d7ae0673d671c27b7e3f3712394b
  picks:
  - forest
- name: Larks
  token_hash: b41b17bf660f0c0cdddf2b9d0c3b01fc44a4dd67063e6e5087c60f9731889fbc
- name: Wrens
  token_hash: 27a9afdd748a6204df7ce8e705538b029d5a767ceff5ec7aaa4094ba3fa43dd2
