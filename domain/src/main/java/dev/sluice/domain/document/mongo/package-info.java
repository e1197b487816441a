/** The MongoDB guard. */
@NullMarked
package dev.sluice.domain.document.mongo;

import org.jspecify.annotations.NullMarked;
