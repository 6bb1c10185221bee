apiVersion: v2
name: termfold
description: Fold enriched terms and expression dendrograms into a few functional themes.
type: application
version: 0.2.0
appVersion: "0.2.0"
kubeVersion: ">=1.25.0-0"
keywords: [gene-ontology, enrichment, clustering]
