/** MongoDB, through the built command. */
@NullMarked
package dev.sluice.it.mongo;

import org.jspecify.annotations.NullMarked;
