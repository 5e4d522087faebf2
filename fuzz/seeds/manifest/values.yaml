a:
- 1
- -2.5
- b: null
  c: []
- 'yes'
d:
  e: 1.0e+30
  f: größe
threshold: 1.0
version: prml/0.1
