format: 2
name: multi-class
team: Taxoboard
description: A softmax layer on a frozen pretrained network (resnet18.a1_in1k)
extra_data: true
settings:
  method: multi-class
  backbone: resnet18.a1_in1k
  input size: '128'
  device: cpu
  libraries: taxoboard 1.0.0, numpy 2.4.6, scipy 1.17.1, PIL 13.0.0, sklearn 1.9.1, torch 2.14.1+cu130,
    timm 1.0.32
  seed: '0'
splits_fingerprint: 6a3448a0b1ed0cb54125a0fa93f49a2b9115f8410a93b137093f1d926028235b
predictions_sha256: 1cedc348493fe008cde745ec8d6d96870729502aeff3ecb09031643dbfd1f842
