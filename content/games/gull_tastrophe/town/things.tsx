<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" tiledversion="1.8.2" name="things" tilewidth="480" tileheight="460" tilecount="41" columns="0">
 <grid orientation="orthogonal" width="1" height="1"/>
 <tile id="0" type="storey">
  <image width="144" height="72" source="../art/blocks/storey_coral.svg"/>
 </tile>
 <tile id="1" type="storey">
  <image width="144" height="72" source="../art/blocks/storey_mint.svg"/>
 </tile>
 <tile id="2" type="storey">
  <image width="144" height="72" source="../art/blocks/storey_butter.svg"/>
 </tile>
 <tile id="3" type="storey">
  <image width="144" height="72" source="../art/blocks/storey_lilac.svg"/>
 </tile>
 <tile id="4" type="storey">
  <image width="144" height="60" source="../art/blocks/loft.svg"/>
 </tile>
 <tile id="5" type="storey">
  <image width="192" height="60" source="../art/blocks/police_storey.svg"/>
 </tile>
 <tile id="6" type="shop">
  <image width="144" height="96" source="../art/blocks/shop_coral.svg"/>
 </tile>
 <tile id="7" type="shop">
  <image width="144" height="96" source="../art/blocks/shop_mint.svg"/>
 </tile>
 <tile id="8" type="shop">
  <image width="144" height="96" source="../art/blocks/shop_butter.svg"/>
 </tile>
 <tile id="9" type="shop">
  <image width="144" height="96" source="../art/blocks/shop_lilac.svg"/>
 </tile>
 <tile id="10" type="shop">
  <image width="144" height="96" source="../art/blocks/boathouse.svg"/>
 </tile>
 <tile id="11" type="roof">
  <image width="156" height="44" source="../art/blocks/roof_red.svg"/>
 </tile>
 <tile id="12" type="roof">
  <image width="156" height="44" source="../art/blocks/roof_slate.svg"/>
 </tile>
 <tile id="13" type="roof">
  <image width="204" height="40" source="../art/blocks/police_roof.svg"/>
 </tile>
 <tile id="14" type="glasshouse">
  <image width="144" height="56" source="../art/blocks/glasshouse.svg"/>
 </tile>
 <tile id="15" type="crate">
  <image width="48" height="48" source="../art/blocks/crate.svg"/>
 </tile>
 <tile id="16" type="police_station">
  <image width="192" height="120" source="../art/blocks/police_station.svg"/>
 </tile>
 <tile id="17" type="hall_block">
  <image width="336" height="120" source="../art/blocks/hall_steps.svg"/>
 </tile>
 <tile id="18" type="hall_block">
  <image width="288" height="96" source="../art/blocks/hall_gallery.svg"/>
 </tile>
 <tile id="19" type="hall_block">
  <image width="120" height="108" source="../art/blocks/hall_clock.svg"/>
 </tile>
 <tile id="20" type="hall_block">
  <image width="132" height="84" source="../art/blocks/hall_dome.svg"/>
 </tile>
 <tile id="21" type="jar">
  <image width="36" height="46" source="../art/jar.svg"/>
 </tile>
 <tile id="22" type="barrel">
  <image width="40" height="52" source="../art/barrel.svg"/>
 </tile>
 <tile id="23" type="parasol">
  <image width="96" height="96" source="../art/parasol.svg"/>
 </tile>
 <tile id="24" type="sandcastle">
  <image width="60" height="48" source="../art/sandcastle.svg"/>
 </tile>
 <tile id="25" type="statue">
  <image width="64" height="144" source="../art/statue.svg"/>
 </tile>
 <tile id="26" type="hut">
  <image width="96" height="100" source="../art/hut_a.svg"/>
 </tile>
 <tile id="27" type="hut">
  <image width="96" height="100" source="../art/hut_b.svg"/>
 </tile>
 <tile id="28" type="stall">
  <image width="120" height="104" source="../art/stall_fish.svg"/>
 </tile>
 <tile id="29" type="stall">
  <image width="120" height="104" source="../art/stall_fruit.svg"/>
 </tile>
 <tile id="30" type="car">
  <image width="120" height="58" source="../art/car_red.svg"/>
 </tile>
 <tile id="31" type="car">
  <image width="120" height="58" source="../art/car_teal.svg"/>
 </tile>
 <tile id="32" type="car">
  <image width="120" height="58" source="../art/car_gold.svg"/>
 </tile>
 <tile id="33" type="scenery">
  <image width="240" height="200" source="../art/scenery/boat.svg"/>
 </tile>
 <tile id="34" type="scenery">
  <image width="260" height="340" source="../art/scenery/crane.svg"/>
 </tile>
 <tile id="35" type="scenery">
  <image width="40" height="170" source="../art/scenery/lamp.svg"/>
 </tile>
 <tile id="36" type="scenery">
  <image width="170" height="240" source="../art/scenery/palm.svg"/>
 </tile>
 <tile id="37" type="scenery">
  <image width="140" height="190" source="../art/scenery/tree.svg"/>
 </tile>
 <tile id="38" type="scenery">
  <image width="336" height="200" source="../art/scenery/bunting.svg"/>
 </tile>
 <tile id="39" type="scenery">
  <image width="420" height="460" source="../art/scenery/wheel.svg"/>
 </tile>
 <tile id="40" type="scenery">
  <image width="480" height="290" source="../art/scenery/terrace.svg"/>
 </tile>
</tileset>
