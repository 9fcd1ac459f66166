format: 2
title: both
description: ''
related: true
boards:
  clean: ../clean
  noisy: ../noisy
