/** Many clients on one shared server. */
@NullMarked
package dev.sluice.crowd;

import org.jspecify.annotations.NullMarked;
