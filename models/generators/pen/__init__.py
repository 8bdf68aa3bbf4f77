from models.generators.classic import GENERATOR

PRIOR = GENERATOR
