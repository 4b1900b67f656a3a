package io.sparkcosmos.core.option;

/** The Azure cloud that an account lives in. */
public enum Cloud {
  AZURE,
  AZURE_CHINA,
  AZURE_US_GOVERNMENT,
  AZURE_GERMANY,
  CUSTOM
}
