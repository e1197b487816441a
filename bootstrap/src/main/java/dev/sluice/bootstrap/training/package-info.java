/** The runs from which an install makes its start-up caches. */
@NullMarked
package dev.sluice.bootstrap.training;

import org.jspecify.annotations.NullMarked;
