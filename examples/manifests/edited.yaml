audit: 'on'
doors:
- area: lab
  id: 7
rate: 0.50
