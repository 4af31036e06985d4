/** The test for `--capi-cluster`. Without a name, everything passes. */
export function inCapiCluster(name: string | undefined): (object: {readonly clusterName: string}) => boolean {
  return ({clusterName}) => name === undefined || clusterName === name;
}
