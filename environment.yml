# From this folder: conda env create -f environment.yml
name: clusterlab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anywidget>=0.9.18
  - beautifulsoup4>=4.13
  - contourpy>=1.2
  - hatchling>=1.27
  - ipywidgets>=8.1.5
  - jupyterlab>=4.5
  - lazy-loader>=0.4
  - matplotlib-base>=3.10
  - narwhals>=2.0.1
  - nbclient>=0.10
  - nbconvert>=7.16.6
  - numba>=0.61
  - numpy>=2.0
  - pandas>=2.2.2
  - pillow>=11.2.1
  - pygments>=2.15
  - scikit-learn>=1.6
  - scipy>=1.14
  - threadpoolctl>=3.5
  - xlsxwriter>=3.2
  - pip
  - pip:
      - latex2mathml>=3.78
      - python-calamine>=0.12
      - .
