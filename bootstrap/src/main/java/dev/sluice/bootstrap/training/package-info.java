/** The run from which an install makes its start-up cache. */
@NullMarked
package dev.sluice.bootstrap.training;

import org.jspecify.annotations.NullMarked;
