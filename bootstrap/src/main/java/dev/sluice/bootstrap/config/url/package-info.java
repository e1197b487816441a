/** Takes apart connection URLs, in the forms that people paste. */
@NullMarked
package dev.sluice.bootstrap.config.url;

import org.jspecify.annotations.NullMarked;
