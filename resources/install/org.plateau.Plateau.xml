<?xml version="1.0" encoding="UTF-8"?>
<!-- The types that Plateau opens and that the shared database lacks. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="text/x-gct">
    <comment>GCT expression matrix</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.gct"/>
  </mime-type>
  <mime-type type="text/x-matrix-market">
    <comment>Matrix Market matrix</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.mtx"/>
    <magic><match type="string" offset="0" value="%%MatrixMarket"/></magic>
  </mime-type>
  <mime-type type="application/x-anndata">
    <comment>AnnData matrix</comment>
    <sub-class-of type="application/x-hdf"/>
    <glob pattern="*.h5ad"/>
  </mime-type>
  <mime-type type="application/x-npy">
    <comment>NumPy array</comment>
    <glob pattern="*.npy"/>
    <magic><match type="string" offset="0" value="\223NUMPY"/></magic>
  </mime-type>
  <mime-type type="application/x-npz">
    <comment>NumPy archive</comment>
    <sub-class-of type="application/zip"/>
    <glob pattern="*.npz"/>
  </mime-type>
  <mime-type type="application/x-matlab-data">
    <comment>MATLAB data</comment>
    <glob pattern="*.mat"/>
  </mime-type>
  <mime-type type="application/vnd.apache.parquet">
    <comment>Parquet table</comment>
    <glob pattern="*.parquet"/>
  </mime-type>
  <mime-type type="application/vnd.apache.arrow.file">
    <comment>Feather table</comment>
    <glob pattern="*.feather"/>
  </mime-type>
  <mime-type type="application/x-root">
    <comment>ROOT file</comment>
    <glob pattern="*.root"/>
  </mime-type>
  <mime-type type="application/x-safetensors">
    <comment>Safetensors network</comment>
    <glob pattern="*.safetensors"/>
  </mime-type>
</mime-info>
