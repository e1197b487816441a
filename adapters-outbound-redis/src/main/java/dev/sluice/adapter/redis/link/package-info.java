/** Links to Redis servers, on Lettuce: dialling, pooling, routing, and the bound on what a reply may hold. */
@NullMarked
package dev.sluice.adapter.redis.link;

import org.jspecify.annotations.NullMarked;
